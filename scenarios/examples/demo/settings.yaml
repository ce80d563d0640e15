appId: dev.tapsight.demo
name: Turn the dark theme on, and keep it
tags: [smoke]
---
- runFlow: common/sign-in.yaml
- tapOn: Settings # an icon, named as its accessibility label would name it
- tapOn: Dark theme
- launchApp
- tapOn: Settings
- assertVisible:
    text: Dark theme
    role: switch
    checked: true
