appId: dev.tapsight.demo
name: Remove a list
tags: [smoke]
---
- runFlow: common/sign-in.yaml
- tapOn: Lists
- tapOn:
    icon: delete
    rightOf: Groceries
- assertVisible: Remove Groceries?
- tapOn: Remove
- assertNotVisible: Groceries
- assertVisible: Travel
