appId: dev.tapsight.demo
env:
  EMAIL: ${EMAIL || "ada@example.com"}
  PASSWORD: ${PASSWORD || "open sesame"}
---
- launchApp:
    clearState: true
- tapOn: Email
- inputText: ${EMAIL}
- tapOn: Password
- inputText: ${PASSWORD}
- tapOn: Sign in
- assertVisible: Signed in as ${EMAIL}
