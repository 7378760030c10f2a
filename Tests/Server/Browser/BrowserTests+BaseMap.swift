import Foundation
import HereaboutsGeo
import HereaboutsText
import Testing

// The streets that the server draws from its local map, in its pages and in reports.
extension BrowserTests {
    private static let hasLoadedTile = "document.querySelector('.leaflet-tile-loaded[src*=base-map]').naturalWidth > 0"
    private static let streetCredit = "a[href='https://www.openstreetmap.org/copyright']"

    @Test func thePagesHaveCreditedStreetsUntilAnAdminTurnsThemOff() throws {
        try server.importTestTown()
        try signInAsAdmin()

        for (path, page) in [("/reader", ""), ("/editor", "preview")] {
            try load(path, page: page)
            try browser.wait(until: Self.hasLoadedTile)
            #expect(try browser.count(".map \(Self.streetCredit)") == 1)
        }
        #expect(browser.pageErrors == [])
        let requests = browser.requestedAddresses.filter { !$0.hasPrefix("data:") }
        let requestsToOtherHosts = requests.filter { !$0.hasPrefix(server.address) }
        #expect(requestsToOtherHosts == [])

        try goToEditorPage("settings/site")
        try browser.click("[name=draw_local_map]")
        try browser.click("Save the settings")
        try browser.see("Saved.")
        #expect(try server.publicSettings["base_map"]?["south_west"] == nil)
    }

    @Test func readersWhoAreNearEachOtherGetTheSameViewAndAreToldThatItIsSeen() throws {
        try server.importTestTown()

        let views = try [Coordinate.at(400, 100), .at(480, 160)].map { position in
            try load("/reader")
            try browser.shareLocation(latitude: position.latitude, longitude: position.longitude)
            try browser.click("Near me")
            try browser.click("Zoom in there")
            try browser.see("sees which area is shown.")
            return try browser.wait(
                until: "JSON.stringify(document.querySelector('img[src*=\"/14/\"]').getBoundingClientRect())")
        }

        #expect(views[0] == views[1])
    }

    @Test func reportsHoldTheirStreetsAndFetchNothing() throws {
        let scratch = browser.scratch
        let fixes = (0...50).map { step in
            let position = Coordinate.at(Double(step) * 14, 200)
            return "\(1_778_846_400 + step * 10),\(position.latitude),\(position.longitude)\n"
        }
        try scratch.write("walk.csv", "time,lat,lon\n" + fixes.joined())
        try scratch.write("places.csv", "title,lat,lon\nFar,39.99,-75.16\n")
        #expect(try scratch.hereabouts("map import \(TestTown.extractPath) --data site").status == 0)
        #expect(try scratch.hereabouts("simulate walk.csv --places places.csv --report a.html --data site").status == 0)
        #expect(try scratch.hereabouts("journal walk.csv --report b.html --data site").status == 0)

        // The park's green must be where the report's own plane has the park, from the middle of the walk.
        try browser.open(scratch["a.html"].absoluteString)
        try browser.wait(
            until: """
                (() => {
                  const canvas = document.getElementById("streets");
                  const viewport = new Viewport(canvas);
                  viewport.fit(report.days[0].path);
                  const { x, y } = viewport.toPixel({ x: 440 - 350, y: 360 - 200 });
                  return canvas.getContext("2d").getImageData(x, y, 1, 1).data.join() === "218,231,207,255";
                })()
                """)
        try browser.see("© OpenStreetMap contributors")

        try browser.open(scratch["b.html"].absoluteString)
        try browser.wait(until: "document.querySelector('svg.streets use').getBBox().width > 0")
        #expect(try browser.count(Self.streetCredit) == 2)
        #expect(browser.pageErrors == [])
        #expect(browser.requestedAddresses.filter { $0.hasPrefix("http") } == [])
    }
}
