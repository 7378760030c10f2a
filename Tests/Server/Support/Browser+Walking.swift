import Foundation
import HereaboutsGeo
import HereaboutsText

// Carries the test browser about, as a phone in a reader's hand. Positions go through Chromium's own emulation. The
// page's clock is replaced, so that an hour's walk takes a moment.
extension Browser {
    /// Metres a second.
    static let walkingSpeed = 1.4
    private static let strideMeters = 25.0

    /// Runs before each page's own scripts. What must outlast a reload is in `sessionStorage`.
    private static let instruments = """
        Date.now = () => Number(sessionStorage.time ?? \(Date.noon.timeIntervalSince1970 * 1000));

        const note = (list, entry) => {
          sessionStorage[list] = JSON.stringify([...JSON.parse(sessionStorage[list] ?? "[]"), entry]);
        };
        new MutationObserver((changes) => {
          for (const { addedNodes } of changes.filter(({ target }) => target.id === "announcer")) {
            for (const node of addedNodes) note("announcements", node.textContent);
          }
        }).observe(document, { childList: true, subtree: true });

        const realFetch = fetch;
        window.fetch = (address, options) => {
          if (options?.body) note("bodies", options.body);
          return realFetch(address, options);
        };

        const { watchPosition, clearWatch } = Geolocation.prototype;
        Geolocation.prototype.watchPosition = function (onPosition, ...rest) {
          window.isWatching = true;
          const take = (position) => {
            window.longitude = position.coords.longitude;
            onPosition(position);
          };
          return watchPosition.call(this, take, ...rest);
        };
        Geolocation.prototype.clearWatch = function (id) {
          window.isWatching = false;
          clearWatch.call(this, id);
        };

        window.lockCount = 0;
        WakeLock.prototype.request = async () => {
          window.lockCount += 1;
          return { release() {} };
        };
        """

    /// Makes the browser a phone that stands so many metres east of home. Call this before a page is opened.
    func becomePhone(at east: Double) throws {
        try resize(width: 390, height: 844)
        try send("Page.enable")
        try send("Page.addScriptToEvaluateOnNewDocument", ["source": "{\(Self.instruments)}"])
        try send("Browser.grantPermissions", ["permissions": ["geolocation"]])
        try setPosition(.at(east), speed: 0)
    }

    /// Goes from one point to another, both in metres east of home. The page takes each fix before the next is sent.
    func travel(from start: Double, to end: Double, speed: Double = Browser.walkingSpeed) throws {
        let step = end > start ? Self.strideMeters : -Self.strideMeters
        for east in stride(from: start + step, through: end, by: step) {
            let position = Coordinate.at(east)
            try evaluate("sessionStorage.time = Date.now() + \(Self.strideMeters / speed * 1000)")
            try setPosition(position, speed: speed)
            try wait(
                until: """
                    new Promise((done) => setTimeout(() => done(!isWatching || longitude === \(position.longitude)), 2))
                    """)
        }
    }

    /// Loads the page again, and waits until the old one has gone.
    func reload() throws {
        try evaluate("window.isOldPage = true")
        try send("Page.reload")
        try wait(until: "!window.isOldPage")
    }

    /// All that the pages have given a screen reader to say on an arrival.
    func announcements() throws -> [String] { try notes("announcements") }

    /// Skips the wait before arrivals are reported, loads the page again, and waits for the report.
    func makeArrivalsDueAndReload() throws {
        try evaluate("localStorage.setItem(Object.keys(localStorage).find((key) => key.endsWith('arrivals-due')), 0)")
        try reload()
        try wait(until: "sessionStorage.bodies.includes('arrivals')")
    }

    /// The body of each request that had one.
    func sentBodies() throws -> [String] { try notes("bodies") }

    private func notes(_ list: String) throws -> [String] {
        try evaluate("JSON.parse(sessionStorage.\(list) ?? '[]')").elements?.compactMap(\.text) ?? []
    }

    private func setPosition(_ position: Coordinate, speed: Double) throws {
        try send(
            "Emulation.setGeolocationOverride",
            ["latitude": position.latitude, "longitude": position.longitude, "accuracy": 5, "speed": speed])
    }
}
