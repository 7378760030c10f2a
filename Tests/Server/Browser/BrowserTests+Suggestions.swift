import Foundation
import HereaboutsText
import Testing

// A newsroom whose archive has only words, from a map's extract to a published map.
extension BrowserTests {
    @Test func anExtractAndATextOnlyArchiveBecomeAPublishedMap() throws {
        let admin = try signInAsAdmin(settings: ["time_zone": "America/New_York"])
        try uploadTownMap()
        try importTextOnlyArchive()
        #expect(try server.liveTitles == [], "a suggestion publishes nothing")

        try acceptSureSuggestions()
        try acceptHouseNumberByKey()
        try teachNameAndUseIt()
        try leaveOutWhatASearchFinds()
        try writeStoryWithSuggestedPlace()

        #expect(try server.liveTitles.count == 6)
        #expect(try admin.editor("GET /names").json.all("names.name") == ["Car Barn"])
        try load("/reader")
        try browser.see("New swings for Juniper Park")
        #expect(browser.pageErrors == [])
    }

    private func uploadTownMap() throws {
        try goToEditorPage("settings/map")
        try browser.see("Drop an extract here")
        try browser.chooseFiles(atPaths: [TestTown.extractPath])
        try browser.see("named places")
    }

    private func importTextOnlyArchive() throws {
        try browser.scratch.write("wordpress.xml", TownPosts.archive)
        try browser.click("Import stories")
        try browser.wait(until: "!document.body.innerText.includes('Drop an extract')")
        try browser.chooseFiles(atPaths: [browser.scratch["wordpress.xml"].path])
        try browser.click("Check the file")
        try browser.click("Import as drafts")
        try browser.click("Go to the review")
        try browser.see("Accept 3 sure")
    }

    private func acceptSureSuggestions() throws {
        try selectPost("New swings")
        try browser.see("Volunteers in overalls")
        try browser.see("OpenStreetMap contributors")
        #expect(try browser.evaluate("document.querySelector('.suggestion mark').innerText").text == "Juniper Park")
        try browser.retakeScreenshot("suggestions")

        try browser.click("Publish each story")
        try browser.click("Accept 3 sure")
        try browser.click("Accept them")
        try browser.see("a house number in a sensitive story")
        try browser.click("Close")
        try browser.see("All 4 rows")
    }

    private func acceptHouseNumberByKey() throws {
        try selectPost("A long night")
        try browser.see("Read it first")
        try browser.press("Enter")
        try browser.see("All 3 rows")
    }

    private func teachNameAndUseIt() throws {
        try selectPost("Dancing returns")
        try browser.fill("name", with: "Car Barn")
        try browser.click(".map")
        try browser.press("Enter")

        // The other post about the Car Barn is searched again, and gets its pin while it is selected.
        try browser.see("All 2 rows")
        try selectPost("A roof")
        try browser.locate(".suggestion[aria-pressed=true]")
        try browser.press("Enter")
        try browser.see("All 1 row")
    }

    private func leaveOutWhatASearchFinds() throws {
        try browser.press("f")
        try browser.type("soup")
        try browser.click("Leave all out")
        try browser.click("Leave them out")
        try browser.see("Nothing to review")
    }

    private func writeStoryWithSuggestedPlace() throws {
        try goToEditorPage("stories?new")
        try browser.fill("title", with: "Skating on Heron Lake")
        try browser.click(".suggestion")
        try browser.locate(".place")
        try browser.click("Publish")
        try browser.see("Withdraw")
    }

    /// Clicks a post in the list, which also gives the list the keyboard.
    private func selectPost(_ title: String) throws {
        let lines = "[...document.querySelectorAll('.queue li')]"
        let id = try browser.wait(until: "\(lines).find((line) => line.innerText.startsWith('\(title)')).id")
        try browser.click("[id=\(id.text ?? "")]")
        try browser.wait(until: "document.querySelector('.post h2').innerText.startsWith('\(title)')")
    }
}
