appId: org.actualbudget.app
---
- launchApp:
    clearState: true
- tapOn: Try the demo
- extendedWaitUntil:
    visible: Food
    timeout: 60000
