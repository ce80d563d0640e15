appId: dev.tapsight.demo
name: Play a game that is drawn on a canvas
---
- runFlow: common/sign-in.yaml
- tapOn: Game
- repeat:
    times: 2
    commands:
      - tapOn: Collect
- assertVisible: Score 20
