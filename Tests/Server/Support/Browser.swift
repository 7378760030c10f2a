import Foundation
import HereaboutsText
import Testing

/// Headless Chromium, driven over the DevTools protocol with real clicks and keys. It can reach only loopback.
final class Browser {
    struct Failure: Error, CustomStringConvertible {
        let description: String
    }

    /// Script errors and breaches of the content security policy.
    private(set) var complaints: [String] = []
    /// The address of every request that a page has made, or that its policy has blocked.
    private(set) var requests: [String] = []
    let scratch: Scratch
    private let (process, commands, answers) = (Process(), Pipe(), Pipe())
    private var (pending, lastID, session) = (Data(), 0, String?.none)

    init() throws {
        scratch = try Scratch()
        signal(SIGPIPE, SIG_IGN)
        process.executableURL = URL(fileURLWithPath: "/bin/sh")
        process.arguments = [
            "-c", #"exec "$@" 3<&0 4>&1 >/dev/null 2>&1"#, "sh", Checkout.path("scripts/browser"), "--headless",
            "--no-sandbox", "--disable-gpu",
            "--disable-dev-shm-usage", "--remote-debugging-pipe", "--user-data-dir=\(scratch["profile"].path)",
            "--lang=en-US",
            "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1", "--no-proxy-server", "about:blank",
        ]
        (process.standardInput, process.standardOutput) = (commands, answers)
        process.environment = ProcessInfo.processInfo.environment.merging(["TZ": "UTC"]) { $1 }
        try process.run()
        let target = try send("Target.createTarget", ["url": "about:blank"])["targetId"]
        session = try send("Target.attachToTarget", ["targetId": target, "flatten": true])["sessionId"]?.text
        for domain in ["Runtime", "Log", "Network"] { try send("\(domain).enable") }
        try send("Emulation.setFocusEmulationEnabled", ["enabled": true])
        try resize(1200, 760)
    }

    deinit {
        session = nil
        _ = try? send("Browser.close")
        for _ in 0..<300 where process.isRunning { usleep(10_000) }
    }

    func resize(_ width: Int, _ height: Int) throws {
        try send(
            "Emulation.setDeviceMetricsOverride",
            ["width": width, "height": height, "deviceScaleFactor": 1, "mobile": width < 500])
    }

    func open(_ address: String) throws { try send("Page.navigate", ["url": address]) }

    func evaluate(_ script: String) throws -> JSONValue {
        let answer = try send("Runtime.evaluate", ["expression": script, "returnByValue": true, "awaitPromise": true])
        return answer["exceptionDetails"] == nil ? answer["result"]?["value"] ?? .null : .null
    }

    /// Waits until the script gives something that is neither false nor null.
    @discardableResult
    func wait(_ script: String) throws -> JSONValue {
        let deadline = ContinuousClock.now + .seconds(90)
        while .now < deadline {
            if let value = try? evaluate(script), value != .null, value != .bool(false) { return value }
            usleep(40_000)
        }
        throw Failure(
            description:
                "\(script.suffix(200)) never held. \(complaints) \(try evaluate("document.body.innerText").line)")
    }

    func see(_ text: String) throws { try wait("document.body.innerText.includes(\(text.json.line))") }

    /// The middle of the last control that starts with this text, or of what a selector finds.
    func middle(of target: String) throws -> SIMD2<Double> {
        let place = try wait(
            """
            (async (target) => {
              const found = /^[.\\[]/.test(target) ? document.querySelector(target) : [...document.querySelectorAll("a, button, summary, label.check")]
                .findLast((each) => each.innerText.trim().startsWith(target) && !each.disabled && each.checkVisibility());
              found.scrollIntoView({ block: "nearest" });
              const { x, y, width, height } = found.getBoundingClientRect();
              await new Promise((done) => requestAnimationFrame(() => requestAnimationFrame(done)));
              return found.getBoundingClientRect().y === y && found.contains(document.elementFromPoint(x + width / 2, y + height / 2)) && [x + width / 2, y + height / 2];
            })(\(target.json.line))
            """)
        return SIMD2(place.elements?.compactMap { $0.text.flatMap(Double.init) } ?? [])
    }

    func click(_ target: String) throws { try click(at: middle(of: target)) }

    func click(at point: SIMD2<Double>) throws {
        for kind in ["mousePressed", "mouseReleased"] { try mouse(kind, point) }
    }

    func drag(_ target: String, by offset: SIMD2<Double>) throws {
        let start = try middle(of: target)
        try mouse("mousePressed", start)
        for step in 1...4 { try mouse("mouseMoved", start + offset * Double(step) / 4) }
        _ = try evaluate("new Promise((done) => requestAnimationFrame(() => requestAnimationFrame(done)))")
        try mouse("mouseReleased", start + offset)
    }

    /// Replaces what a field holds.
    func fill(_ name: String, with text: String) throws {
        try wait(
            "(field => (field.focus(), field.select(), document.activeElement === field))(document.getElementsByName(\(name.json.line))[0])"
        )
        try type(text)
    }

    func type(_ text: String) throws { try send("Input.insertText", ["text": text]) }

    /// For a field that takes no typed text, such as a date's.
    func set(_ name: String, to value: String) throws { try pick(value, in: name) }

    func pick(_ value: String, in name: String) throws {
        try wait(
            "(menu => (menu.value = \(value.json.line), ['input', 'change'].every((kind) => menu.dispatchEvent(new Event(kind, { bubbles: true })))))(document.getElementsByName(\(name.json.line))[0])"
        )
    }

    func press(_ keys: String...) throws {
        for key in keys {
            let event: JSONValue = [
                "key": key, "windowsVirtualKeyCode": ["Enter": 13, "ArrowDown": 40, "Tab": 9][key],
            ]
            try send(
                "Input.dispatchKeyEvent",
                event + ["type": "keyDown", "text": key == "Enter" ? "\r" : key.count == 1 ? key : nil])
            try send("Input.dispatchKeyEvent", event + ["type": "keyUp"])
        }
    }

    func choose(files: [String]) throws {
        try wait("document.querySelector('[type=file]') !== null")
        let field = try send("Runtime.evaluate", ["expression": "document.querySelector('[type=file]')"])["result"]?[
            "objectId"]
        try send("DOM.setFileInputFiles", ["files": files, "objectId": field])
    }

    /// Retakes a picture of the guide, if HEREABOUTS_SCREENSHOTS is set.
    func photograph(_ name: String) throws {
        guard ProcessInfo.processInfo.environment["HEREABOUTS_SCREENSHOTS"] != nil else { return }
        _ = try evaluate(
            "document.getElementById('toasts')?.replaceChildren(), new Promise((done) => setTimeout(done, 700))")
        try Data(base64Encoded: send("Page.captureScreenshot").read("data"))?.write(
            to: URL(fileURLWithPath: Checkout.path("docs/images/\(name).png")))
    }

    private func mouse(_ kind: String, _ point: SIMD2<Double>) throws {
        try send(
            "Input.dispatchMouseEvent",
            [
                "type": kind, "x": point.x, "y": point.y, "button": "left", "buttons": kind == "mouseReleased" ? 0 : 1,
                "clickCount": 1,
            ])
    }

    @discardableResult
    func send(_ method: String, _ parameters: JSONValue = [:]) throws -> JSONValue {
        lastID += 1
        let command: JSONValue = ["id": lastID, "method": method, "params": parameters, "sessionId": session]
        try commands.fileHandleForWriting.write(contentsOf: command.bytes + [0])
        while true {
            let message = try receive()
            if message["id"] == lastID.json {
                if let error = message["error"] { throw Failure(description: "\(method): \(error.line)") }
                return message["result"] ?? [:]
            }
            if message.read("method") == "Network.requestWillBeSent" {
                requests.append(message.read("params.request.url"))
            }
            if message.read("method") == "Runtime.exceptionThrown" || message.read("params.entry.source") == "security"
            {
                complaints.append(message.read("params.exceptionDetails.exception.description params.entry.text"))
            }
        }
    }

    private func receive() throws -> JSONValue {
        while true {
            if let end = pending.firstIndex(of: 0) {
                defer { pending = Data(pending[(end + 1)...]) }
                return try JSONValue(parsing: String(decoding: pending[..<end], as: UTF8.self), file: "the browser")
            }
            var watched = pollfd(fd: answers.fileHandleForReading.fileDescriptor, events: Int16(POLLIN), revents: 0)
            guard poll(&watched, 1, 120_000) != 0, case let more = answers.fileHandleForReading.availableData,
                !more.isEmpty
            else {
                throw Failure(description: "the browser stopped answering")
            }
            pending += more
        }
    }
}
