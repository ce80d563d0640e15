//! The planner's scorer: word vectors and a small network, both built in. It is small enough to run without ONNX Runtime.
//! `training/goals/network.py` is the same network, and the planner makes its features.

use std::collections::HashMap;
use std::sync::LazyLock;

use half::f16;
use safetensors::SafeTensors;

/// The length of a word's vector.
pub const WORD_VECTOR_LENGTH: usize = 128;
/// A word's or a text's meaning. Its length is 1, or 0 where nothing is known.
pub type WordVector = [f32; WORD_VECTOR_LENGTH];

/// The vector of a word in lower case, if it is among the common English ones.
pub fn word_vector(word: &str) -> Option<WordVector> {
    static TABLE: LazyLock<HashMap<&str, &[u8]>> = LazyLock::new(|| {
        let file = SafeTensors::deserialize(include_bytes!("../weights/words.safetensors"))
            .expect("the built-in words are whole");
        let [words, vectors] =
            ["words", "vectors"].map(|name| file.tensor(name).expect("the built-in words are whole").data());
        str::from_utf8(words).unwrap_or_default().lines().zip(vectors.chunks_exact(WORD_VECTOR_LENGTH)).collect()
    });
    let bytes = TABLE.get(word)?;
    Some(unit_length(std::array::from_fn(|at| f32::from(bytes[at].cast_signed()))))
}

/// The vector scaled to length 1, unless it is all zeros.
pub fn unit_length(vector: WordVector) -> WordVector {
    let length = dot(&vector, &vector).sqrt().max(f32::EPSILON);
    vector.map(|value| value / length)
}

/// Eight sums side by side, which the compiler can put in one register.
pub(crate) fn dot(a: &[f32], b: &[f32]) -> f32 {
    let ((a, a_rest), (b, b_rest), mut sums) = (a.as_chunks::<8>(), b.as_chunks::<8>(), [0.0; 8]);
    for (a, b) in a.iter().zip(b) {
        sums = std::array::from_fn(|lane| sums[lane] + a[lane] * b[lane]);
    }
    sums.iter().sum::<f32>() + a_rest.iter().zip(b_rest).map(|(a, b)| a * b).sum::<f32>()
}

/// What the scorer is told about one control.
#[derive(Clone, Debug)]
pub struct ScorerInput {
    /// The goal's verb, all its words, and those that the way so far has not used.
    pub goal: [WordVector; 3],
    /// The control's label, the label's first word, and its second line.
    pub control: [WordVector; 3],
    /// The title and the last control on the way.
    pub place: WordVector,
    /// The kind of control.
    pub role: Vec<f32>,
    /// How the words compare.
    pub features: Vec<f32>,
}

/// A control's chances, each from 0 to 1. The first four exclude one another.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct Score {
    /// It leads toward what the goal asks for.
    pub way: f32,
    /// It is what the goal asks for: the place, the toggle, the option or the command.
    pub target: f32,
    /// It is the item of the user's that the goal names.
    pub item: f32,
    /// It confirms what has been done.
    pub confirms: f32,
    /// Whatever the goal, it changes something at once.
    pub acts: f32,
    /// Whatever the goal, it is a command: it acts at once, or opens a form or a question.
    pub commands: f32,
}

struct Layer {
    weights: Vec<f32>,
    biases: Vec<f32>,
}

impl Layer {
    fn apply(&self, parts: &[&[f32]], activation: fn(f32) -> f32) -> Vec<f32> {
        let input = parts.concat();
        assert_eq!(
            input.len() * self.biases.len(),
            self.weights.len(),
            "the features have changed; train the scorer again"
        );
        self.weights
            .chunks_exact(input.len())
            .zip(&self.biases)
            .map(|(row, bias)| activation(dot(row, &input) + bias))
            .collect()
    }
}

/// Several networks that were trained apart. Where they disagree their mean is unsure, which one alone would not be.
static NETWORKS: LazyLock<Vec<[Layer; 8]>> = LazyLock::new(|| {
    let file = SafeTensors::deserialize(include_bytes!("../weights/scorer.safetensors"))
        .expect("the built-in scorer is whole");
    let values = |name: String| -> Vec<f32> {
        let bytes = file.tensor(&name).expect("the built-in scorer is whole").data();
        bytes.as_chunks().0.iter().map(|&pair| f16::from_le_bytes(pair).to_f32()).collect()
    };
    let layers = ["goal", "control", "place", "first", "second", "step", "effect_first", "effect"];
    let layer = |network, name| Layer {
        weights: values(format!("{network}.{name}.weight")),
        biases: values(format!("{network}.{name}.bias")),
    };
    (0..file.len() / (2 * layers.len())).map(|network| layers.map(|name| layer(network, name))).collect()
});

/// Scores one control.
pub fn score(input: &ScorerInput) -> Score {
    let (relu, plain) = (|value: f32| value.max(0.0), |value| value);
    let product = |a: &[f32], b: &[f32], scale: f32| a.iter().zip(b).map(|(a, b)| a * b * scale).collect::<Vec<_>>();
    let shared = product(&input.goal[2], &input.control[0], (WORD_VECTOR_LENGTH as f32).sqrt());
    let mut mean = [0.0; 6];
    for [goal, control, place, first, second, step, effect_first, effect] in NETWORKS.iter() {
        let (goal, control) = (
            goal.apply(&[input.goal.as_flattened()], f32::tanh),
            control.apply(&[input.control.as_flattened()], f32::tanh),
        );
        let (place, both) = (place.apply(&[&input.place], f32::tanh), product(&goal, &control, 1.0));
        let hidden = first.apply(&[&input.role, &input.features, &goal, &control, &place, &both, &shared], relu);
        let odds = step.apply(&[&second.apply(&[&hidden], relu)], plain);
        let odds: Vec<_> = odds.iter().map(|logit| (logit - odds[0]).min(30.0).exp()).collect();
        let effects = effect
            .apply(&[&effect_first.apply(&[&input.role, input.control.as_flattened()], relu)], |logit| {
                1.0 / (1.0 + (-logit).exp())
            });
        let chances = odds[1..].iter().map(|each| each / odds.iter().sum::<f32>()).chain(effects);
        mean.iter_mut().zip(chances).for_each(|(mean, chance)| *mean += chance / NETWORKS.len() as f32);
    }
    let [way, target, item, confirms, acts, commands] = mean;
    Score { way, target, item, confirms, acts, commands }
}
