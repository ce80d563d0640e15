appId: com.android.settings
name: Type into the search box of Android's Settings
---
- launchApp
- tapOn: Search settings
- inputText: "it's 50% & $HOME"
- assertVisible: "it's 50% & $HOME"
- eraseText
- inputText: font size
- assertVisible: Display size and text|Font size
