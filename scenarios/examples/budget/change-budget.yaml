appId: org.actualbudget.app
name: Change a budget
---
- runFlow: common/open-demo.yaml
- tapOn:
    text: "400.00"
    rightOf: Food
- assertVisible: Edit notes
- eraseText: 10
- inputText: "432.10"
- pressKey: Enter
- assertVisible:
    text: "432.10"
    rightOf: Food
