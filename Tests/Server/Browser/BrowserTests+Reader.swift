import Foundation
import HereaboutsModel
import HereaboutsText
import Testing

// The public map at /reader, and the code that embeds it in another site.
extension BrowserTests {
    @Test(arguments: [true, false]) func anOpenReadersPageFollowsCorrectionsAndWithdrawals(isLarge: Bool) throws {
        var stories: [Story] = [.at(0), .at(100, id: "b")]
        if isLarge { stories += Story.ballast }
        let server = try TestServer(stories)
        let editor = try server.client(.publish)
        try browser.open(server.address + "/reader?lat=39.95&lon=-75.16")
        // The server writes the first list. The button is enabled once the page's script has loaded the stories itself.
        try browser.wait(until: "document.querySelector('#near-me:enabled') !== null")
        try browser.see("Story b")

        try editor.change("a") { $0.title = "Corrected" }
        try editor("POST /v1/stories/b/withdraw")
        // The page asks for changes once a minute.
        try browser.fastForward(seconds: 65)

        try browser.see("Corrected")
        #expect(try !browser.pageText().contains("Story b"))
    }

    @Test func theEmbedCodeHasThePublicAddress() throws {
        try signInAsAdmin(settings: ["address": "https://news.example.org"])

        try goToEditorPage("settings/sharing")

        let embedCode = try #require(try browser.value(of: "[name=embed_code]"))
        #expect(embedCode.contains(#"src="https://news.example.org/reader""#))
    }
}
