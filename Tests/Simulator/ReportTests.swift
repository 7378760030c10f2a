import Foundation
import HereaboutsText
import Testing

/// Opens the report in a real browser, with a script added at its end that plays the reader.
@Suite(.serialized) struct ReportTests {
    private func inBrowser(_ scratch: Scratch, _ script: String) throws -> JSONValue {
        let watcher =
            "<script>const faults = []; onerror = (m) => faults.push(m); onsecuritypolicyviolation = (e) => faults.push(e.blockedURI)</script>"
        let driver = """
            <script>
            const all = (query) => [...document.querySelectorAll(query)], texts = (query) => all(query).map((n) => n.textContent);
            const result = (() => { \(script) })();
            document.documentElement.textContent = btoa(encodeURIComponent(JSON.stringify({ ...result, faults })));
            </script>
            """
        try scratch.write(
            "driven.html",
            scratch.read("report.html").replacingOccurrences(of: "<title>", with: watcher + "<title>") + driver)
        let outcome = try scratch.run(
            URL(fileURLWithPath: Checkout.path("scripts/browser")),
            [
                "--headless", "--no-sandbox", "--disable-gpu", "--disable-background-networking", "--no-first-run",
                "--window-size=1300,900",
                "--user-data-dir=\(scratch["profile"].path)", "--dump-dom", scratch["driven.html"].absoluteString,
            ])
        let encoded = try #require(
            outcome.output.firstMatch(of: /<html lang="en">([A-Za-z0-9+\/=]+)/), "\(outcome.errors)"
        ).1
        let text = try #require(
            Data(base64Encoded: String(encoded)).flatMap { String(decoding: $0, as: UTF8.self).removingPercentEncoding }
        )
        let result = try JSONValue(parsing: text, file: "page")
        #expect(result["faults"] == .array([]))
        return result
    }

    @Test func theDemosReportDrawsAndAnswers() throws {
        let scratch = try Scratch()
        #expect(try scratch.hereabouts("demo --report report.html").status == 0)
        #expect(try !scratch.read("report.html").contains(/https?:|src=/))
        let page = try inBrowser(
            scratch,
            """
            const picture = () => all("#map")[0].toDataURL(), first = picture();
            const pixels = all("#map")[0].getContext("2d").getImageData(0, 0, 2000, 2000).data;
            const paints = (r, g, b) => pixels.some((red, i) => i % 4 === 0 && red === r && pixels[i + 1] === g && pixels[i + 2] === b);
            all("#filters button")[2].click();
            const withheld = texts("#passed .why");
            all("#passed button")[1].click();
            const chosen = texts("#now")[0];
            all("#time")[0].value = 2400;
            all("#time")[0].dispatchEvent(new Event("input"));
            return {
              withheld, chosen, later: texts("#now")[0], redrawn: picture() !== first, rows: all("#scores tr").length,
              painted: paints(0xd9, 0x77, 0x06) && paints(0x14, 0x83, 0x4f),
            };
            """)
        #expect(page["withheld"]?.text?.contains("Held: the reader is in a vehicle.") == true)
        #expect(page["chosen"]?.text?.contains("in a vehicle") == true)
        #expect(page["later"]?.text?.wholeMatch(of: /10:40:00, on foot, \d+ regions/) != nil)
        #expect(page["redrawn"] == .bool(true) && page["painted"] == .bool(true) && page["rows"] == .number(5))
    }

    @Test func usersTextStaysTextAndOnePointIsATrace() throws {
        let (scratch, title) = (try Scratch(), "</script><img src=x onerror=faults.push(1)><!-- /*SCRIPT*/ &amp;")
        try scratch.write("places.csv", "title,lat,lon\n\(title),39.95,-75.16")
        try scratch.write("walk.csv", "time,lat,lon\n2026-05-16T12:00Z,39.95,-75.16\n2026-05-16T12:01Z,39.9507,-75.16")
        try scratch.write("<b>dot.csv", "time,lat,lon\n2026-05-16T12:00Z,0,0")
        #expect(
            try scratch.hereabouts("simulate walk.csv <b>dot.csv --places places.csv --report report.html").status == 0)
        let page = try inBrowser(
            scratch,
            """
            const titles = texts("#passed b");
            all("#day")[0].selectedIndex = 1;
            all("#day")[0].dispatchEvent(new Event("change"));
            return { titles, days: texts("option"), empty: texts("#passed li"), images: all("img").length };
            """)
        #expect(
            page["titles"] == [title].json && page["days"] == ["walk.csv", "<b>dot.csv"].json
                && page["images"] == .number(0))
        #expect(page["empty"] == ["This trace passes none of the places."].json)
    }
}
