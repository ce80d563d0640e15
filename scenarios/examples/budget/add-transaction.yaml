appId: org.actualbudget.app
name: Add a transaction
---
- runFlow: common/open-demo.yaml
- tapOn: Transaction
- assertVisible: New Transaction
- inputText: "12.34"
- pressKey: Enter
- tapOn: Select an account
- tapOn: HSBC
- tapOn: Add a note.*
- inputText: Birthday candles
- hideKeyboard
- tapOn: Add transaction
- assertNotVisible: New Transaction
