// Turns a MiniWoB++ page into a phone's screen: full width, without its score board or the sentence.

globalThis.startTask = async (seed) => {
  const { core } = globalThis;
  const style = "#query, #reward-display, #click-canvas { display: none } body { background: #fff }";
  document.head.insertAdjacentHTML("beforeend", `<meta name="viewport" content="width=160"><style>${style}</style>`);
  const end = core.endEpisode;
  core.endEpisode = (...outcome) => {
    end(...outcome);
    localStorage.reward ??= globalThis.WOB_RAW_REWARD_GLOBAL;
  };
  core.EPISODE_MAX_TIME = 2e9;
  Math.seedrandom(seed);
  core.startEpisodeReal();
  const utterance = core.getUtterance();
  return utterance.utterance ?? utterance;
};
