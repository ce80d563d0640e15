appId: org.actualbudget.app
name: Search the transactions
---
- runFlow: common/open-demo.yaml
- tapOn: Accounts
- tapOn: All accounts.*
- tapOn: Search All Accounts
- inputText: Dominion
- hideKeyboard
- assertVisible: Dominion Power
- assertNotVisible: Kroger|Publix|Home Depot|Movies|Online store|Deposit
