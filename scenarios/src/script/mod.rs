//! A flow's JavaScript and variables, within a time and a memory limit.

mod http;

use std::cell::{Cell, RefCell};
use std::rc::Rc;
use std::time::{Duration, Instant};

use rquickjs::function::IntoArgs;
use rquickjs::{CatchResultExt, CaughtError, Context, Ctx, FromJs, Function, Object, Runtime};

use crate::language::values::{Piece, pieces};

/// For one script or expression, not counting its HTTP requests.
const TIME_LIMIT: Duration = Duration::from_secs(5);
const MEMORY_LIMIT: usize = 64 << 20;
const STACK_LIMIT: usize = 512 << 10;
const MOST_LOG_LINES: usize = 200;

pub(crate) struct Script {
    context: Context,
    deadline: Rc<Cell<Instant>>,
    log: Rc<RefCell<Vec<String>>>,
}

impl Script {
    /// No HTTP request starts after `end`.
    pub(crate) fn new(end: Instant) -> Result<Self, String> {
        let (deadline, log) = (Rc::new(Cell::new(Instant::now() + TIME_LIMIT)), Rc::new(RefCell::new(Vec::new())));
        let start = || -> rquickjs::Result<Context> {
            let (runtime, watched, extended, lines) =
                (Runtime::new()?, deadline.clone(), deadline.clone(), log.clone());
            runtime.set_memory_limit(MEMORY_LIMIT);
            runtime.set_max_stack_size(STACK_LIMIT);
            runtime.set_interrupt_handler(Some(Box::new(move || Instant::now() > watched.get())));
            let context = Context::full(&runtime)?;
            context.with(|ctx| {
                let request = move |request: String| {
                    let start = Instant::now();
                    let reply = if start < end { http::send(&request) } else { Err("the flow's time is up".into()) };
                    extended.set(extended.get() + if start < end { start.elapsed() } else { Duration::ZERO });
                    serde_json::json!(reply).to_string()
                };
                let log = move |line: String| {
                    let mut lines = lines.borrow_mut();
                    if lines.len() < MOST_LOG_LINES {
                        lines.push(line.chars().take(2000).collect());
                    }
                };
                let host = Object::new(ctx.clone())?;
                host.set("request", Function::new(ctx.clone(), request)?)?;
                host.set("log", Function::new(ctx.clone(), log)?)?;
                ctx.globals().set("host", host)?;
                ctx.eval::<(), _>(include_str!("prelude.js"))
            })?;
            Ok(context)
        };
        Ok(Self { context: start().map_err(|error| format!("JavaScript could not start: {error}"))?, deadline, log })
    }

    fn call<R: for<'js> FromJs<'js>>(&self, name: &str, arguments: impl for<'js> IntoArgs<'js>) -> Result<R, String> {
        self.deadline.set(Instant::now() + TIME_LIMIT);
        self.context.with(|ctx| {
            let call =
                |ctx: &Ctx| ctx.globals().get::<_, Object>("tapsight")?.get::<_, Function>(name)?.call(arguments);
            call(&ctx).catch(&ctx).map_err(|error| self.explain(error))
        })
    }

    fn explain(&self, error: CaughtError) -> String {
        let (message, stack) = match &error {
            CaughtError::Exception(thrown) => {
                (thrown.message().unwrap_or_default(), thrown.stack().unwrap_or_default())
            }
            other => (other.to_string(), String::new()),
        };
        let line = stack.split_once("<input>:").and_then(|(_, rest)| rest.split(|c: char| !c.is_ascii_digit()).next());
        let at = line.map(|line| format!(" at its line {line}")).unwrap_or_default();
        if Instant::now() > self.deadline.get() {
            format!("the script ran for over {} s{at}; look for a loop that never ends", TIME_LIMIT.as_secs())
        } else if message.contains("out of memory") || matches!(&error, CaughtError::Value(value) if value.is_null()) {
            format!(
                "the script needs over {} MiB of memory{at}; look for something that grows without end",
                MEMORY_LIMIT >> 20
            )
        } else {
            format!("the script failed{at}: {message}")
        }
    }

    /// Runs source code, and gives its last value as text.
    pub(crate) fn run(&self, source: &str) -> Result<String, String> {
        self.call("evaluate", (source.to_owned(),))
    }

    /// The template with each `${...}` replaced by its value. A value is never read as a template again.
    pub(crate) fn fill(&self, template: &str) -> Result<String, String> {
        let filled = pieces(template).into_iter().map(|piece| match piece {
            Piece::Text(text) => Ok(text.to_owned()),
            Piece::Script(source) if source.trim().is_empty() => Ok(String::new()),
            Piece::Script(source) => self.run(source),
        });
        filled.collect()
    }

    pub(crate) fn set(&self, name: &str, value: &str) -> Result<(), String> {
        self.call("set", (name.to_owned(), value.to_owned()))
    }

    pub(crate) fn set_copied_text(&self, text: &str) -> Result<(), String> {
        self.call("copy", (text.to_owned(),))
    }

    /// Variables that are set from now on are forgotten at [`Script::leave`].
    pub(crate) fn enter(&self) -> Result<(), String> {
        self.call("enter", ())
    }

    pub(crate) fn leave(&self) -> Result<(), String> {
        self.call("leave", ())
    }

    /// What `console.log` has said since the last call.
    pub(crate) fn take_log(&self) -> Vec<String> {
        self.log.take()
    }
}

/// Maestro's idea of truth.
pub(crate) fn is_true(value: &str) -> bool {
    let value = value.trim();
    !(value.is_empty()
        || value.eq_ignore_ascii_case("false")
        || ["undefined", "null"].contains(&value)
        || value.parse() == Ok(0.0))
}

#[cfg(test)]
mod tests {
    use super::*;

    fn script() -> Script {
        Script::new(Instant::now() + Duration::from_secs(600)).unwrap()
    }

    #[test]
    fn variables_have_scopes_and_an_unset_one_is_undefined() {
        let script = script();
        script.set("NAME", "outer").unwrap();
        script.enter().unwrap();
        script.set("NAME", "${1 + 1}'); throw 1; //").unwrap();
        assert_eq!(script.fill("${NAME}|${OTHER || 'default'}").unwrap(), "${1 + 1}'); throw 1; //|default");
        script.leave().unwrap();
        assert_eq!(script.fill("${NAME}").unwrap(), "outer");
    }

    #[test]
    fn only_output_outlives_a_script() {
        let script = script();
        for _ in 0..2 {
            script.run("const step = 2; function twice(n) { return n * step } output.twice = twice; console.log('ran', {step})").unwrap();
        }
        assert_eq!(script.fill("${output.twice(json('{\"n\": 21}').n)} ${step}").unwrap(), "42 undefined");
        assert_eq!(script.take_log()[1], "ran {\"step\":2}");
    }

    #[test]
    fn a_script_that_runs_away_is_stopped_and_the_next_one_works() {
        let script = script();
        for (source, message) in [
            ("\nfor (;;) { try { for (;;); } catch {} }", "ran for over 5 s"),
            ("const all = []; for (;;) all.push('x'.repeat(1e6) + all.length)", "64 MiB"),
            ("(function again() { again() })()", "stack"),
            ("\n\nnothing.here", "at its line 3"),
        ] {
            let error = script.run(source).unwrap_err();
            assert!(error.contains(message), "{error}");
        }
        assert_eq!(script.run("1 + 1").unwrap(), "2");
    }

    #[test]
    fn http_sends_a_body_and_gives_back_any_status() {
        let server = tiny_http::Server::http("127.0.0.1:0").unwrap();
        let script = script();
        script.set("URL", &format!("http://{}/", server.server_addr())).unwrap();
        std::thread::spawn(move || {
            let mut request = server.recv().unwrap();
            let has_header = request.headers().iter().any(|header| header.field.equiv("X-Mark") && header.value == "7");
            let echo = format!(
                "{} {} {has_header}",
                request.method().clone(),
                std::io::read_to_string(request.as_reader()).unwrap()
            );
            request.respond(tiny_http::Response::from_string(echo).with_status_code(404)).unwrap();
        });
        let source =
            "const reply = http.post(URL, {headers: {'X-Mark': 7}, body: 'hi'}); [reply.ok, reply.status, reply.body]";
        assert_eq!(script.run(source).unwrap(), "false,404,POST hi true");
    }

    #[test]
    fn truth_is_maestros() {
        assert_eq!(
            [" ", "FALSE", "undefined", "null", "0.0", "no", "1"].map(is_true),
            [false, false, false, false, false, true, true]
        );
    }
}
