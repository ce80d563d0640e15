// What a flow's JavaScript sees. `host` is given by Rust.

/* global host */
{
  const scopes = [Object.create(null)];
  const top = () => scopes.at(-1);

  // As in Maestro, a variable that was never set is undefined and no error, so that `${NAME || "default"}` works.
  const variables = new Proxy({}, {
    has: (_, name) => name in top() || !(name in globalThis),
    get: (_, name) => top()[name],
    set: (_, name, value) => Reflect.set(top(), name, value),
  });
  const evaluate = new Function("variables", "with (variables) return function () { return eval(arguments[0]); }")(variables);

  const request = (url, { method = "GET", headers = {}, body = null, multipartForm } = {}) => {
    if (multipartForm) throw new Error("multipartForm is not supported; send a body");
    const reply = JSON.parse(host.request(JSON.stringify({ url, method, headers, body: body === null ? null : String(body) })));
    if (reply.Err) throw new Error(reply.Err);
    return reply.Ok;
  };
  const methods = ["get", "post", "put", "patch", "delete"].map((name) => [name, (url, options) => request(url, { ...options, method: name.toUpperCase() })]);
  const log = (...parts) => host.log(parts.map((part) => (typeof part === "object" ? JSON.stringify(part) : String(part))).join(" "));

  Object.assign(globalThis, {
    output: {},
    maestro: { platform: "android", copiedText: undefined },
    json: (text) => JSON.parse(text),
    http: { request, ...Object.fromEntries(methods) },
    console: { log, info: log, warn: log, error: log },
    faker: new Proxy({}, { get() { throw new Error("faker is not available; use inputRandomText and its kin, or Math.random"); } }),
    tapsight: {
      evaluate: (source) => String(evaluate(source)),
      set: (name, value) => void (top()[name] = value),
      copy: (text) => void (globalThis.maestro.copiedText = text),
      enter: () => void scopes.push(Object.create(top())),
      leave: () => void scopes.pop(),
    },
  });
}
