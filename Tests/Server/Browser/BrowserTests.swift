import Foundation
import HereaboutsText
import Testing

/// Uses the editor and the public site in headless Chromium, against a real server.
///
/// Each test has a new server and a new browser. The tests are in this suite's extensions, one file for each subject,
/// and they share one suite so that only one browser runs at a time.
@Suite(.serialized) struct BrowserTests {
    /// A small home area round `Coordinate.home`, so that the editor's maps open there at the scale of streets.
    static let homeArea: JSONValue = ["lat": 39.95, "lon": -75.16, "radius": 900]

    let server: TestServer
    let browser: Browser

    init() throws {
        server = try TestServer()
        browser = try Browser()
    }

    /// Makes an admin, gives the site its home area and any other settings, and signs the browser in.
    ///
    /// - Returns: A client with a session of the same admin, for what a test does behind the page's back.
    @discardableResult
    func signInAsAdmin(settings: JSONValue = [:]) throws -> Client {
        let admin = try server.person(.admin)
        try admin.configure(settings + ["home": Self.homeArea])
        try browser.open(server.address + "/editor")
        try submitSignInForm(email: "admin@example.org")
        try browser.see("New story")
        return admin
    }

    func submitSignInForm(email: String) throws {
        try browser.fill("email", with: email)
        try browser.fill("password", with: TestServer.password)
        try browser.press("Enter")
    }

    /// Goes to one of the editor's pages, such as "stories/a", as a link within the editor would.
    func goToEditorPage(_ page: String) throws { try browser.open("\(server.address)/editor#/\(page)") }

    /// Loads a page afresh, and waits until it has replaced the one before.
    ///
    /// - Parameters:
    ///   - path: "/editor" or "/reader".
    ///   - fragment: The editor's page, such as "stories/a".
    func load(_ path: String, page fragment: String = "") throws {
        // A new query makes the browser load the document again, and tells the new document from the old.
        let query = "?\(UUID().uuidString)"
        try browser.open("\(server.address)\(path)\(query)#/\(fragment)")
        try browser.wait(until: "location.search === '\(query)'")
    }
}
