import Foundation
import HereaboutsText
import Testing

// The checklist of a new site, the upload of its map, and the map's help with a new story.
extension BrowserTests {
    @Test func theChecklistLeadsToAMapThatFindsAndNamesANewStorysPlace() throws {
        _ = try server.person(.admin)
        try browser.open(server.address + "/editor")
        try submitSignInForm(email: "admin@example.org")
        try browser.click("Add the map of your region")
        try browser.see("Drop an extract here")

        try browser.chooseFiles(atPaths: [GridExtract().write(in: server.scratch)])
        try browser.see("named places")
        try goToEditorPage("stories")
        try browser.wait(until: "document.querySelector('.checklist .done')?.innerText.includes('Add the map')")

        // The site has no home area, so the map opens on the extract, where a pin in the middle has a street's name.
        try goToEditorPage("stories?new")
        try browser.click("Add a circle")
        try browser.click(".map")
        try browser.wait(until: "document.querySelector('.place strong')?.innerText.includes('Street')")

        try browser.click(".map-search input")
        try browser.type("Hero")
        try browser.click("Heron Park")
        try browser.click("Add a place here")
        try browser.see("2. Heron Park")
    }
}
