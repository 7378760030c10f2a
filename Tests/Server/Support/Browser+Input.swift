import Foundation
import HereaboutsText

// The mouse and the keyboard of the test browser. Each action first waits until its target is on the page.
//
// A target that starts with "." or "[" is a CSS selector. Any other is the start of the text of a link, a button or a
// checkbox's label. If several have that text the last is taken, which is the dialog's if one is open.
extension Browser {
    /// A position in the window, or a movement, in CSS pixels right and down.
    typealias Pixels = SIMD2<Double>

    private static let dragStepCount = 4

    /// Chromium performs a key's default action, such as submitting a form, only if it is given the key's code.
    private static let keyCodes = ["Enter": 13, "ArrowDown": 40, "Tab": 9]

    /// JavaScript for a promise that resolves once the page has been laid out and painted again.
    private static let nextPaint = "new Promise((done) => requestAnimationFrame(() => requestAnimationFrame(done)))"

    // MARK: The mouse

    /// Scrolls a target into view, waits until it is still and nothing covers it, and returns its middle.
    @discardableResult
    func locate(_ target: String) throws -> Pixels {
        let middle = try wait(
            until: """
                (async (target) => {
                  const isSelector = target.startsWith(".") || target.startsWith("[");
                  const controls = [...document.querySelectorAll("a, button, summary, label.check")];
                  const usable = controls.filter((control) => !control.disabled && control.checkVisibility());
                  const element = isSelector
                    ? document.querySelector(target)
                    : usable.findLast((control) => control.innerText.trim().startsWith(target));

                  element.scrollIntoView({ block: "nearest" });
                  const box = element.getBoundingClientRect();
                  const middle = [box.x + box.width / 2, box.y + box.height / 2];
                  await \(Self.nextPaint);

                  const isStill = element.getBoundingClientRect().y === box.y;
                  const isUncovered = element.contains(document.elementFromPoint(...middle));
                  return isStill && isUncovered ? middle : null;
                })(\(target.json.serialized))
                """)
        let coordinates = (middle.elements ?? []).compactMap { Double($0.serialized) }
        return Pixels(coordinates)
    }

    func click(_ target: String) throws { try click(at: locate(target)) }

    func click(at point: Pixels) throws {
        try sendMouseEvent("mousePressed", at: point)
        try sendMouseEvent("mouseReleased", at: point)
    }

    func drag(_ target: String, by offset: Pixels) throws {
        let start = try locate(target)
        try sendMouseEvent("mousePressed", at: start)
        for step in 1...Self.dragStepCount {
            let progress = Double(step) / Double(Self.dragStepCount)
            try sendMouseEvent("mouseMoved", at: start + offset * progress)
        }
        try evaluate(Self.nextPaint)
        try sendMouseEvent("mouseReleased", at: start + offset)
    }

    private func sendMouseEvent(_ type: String, at point: Pixels) throws {
        let heldButtons = type == "mouseReleased" ? 0 : 1
        try send(
            "Input.dispatchMouseEvent",
            ["type": type, "x": point.x, "y": point.y, "button": "left", "buttons": heldButtons, "clickCount": 1])
    }

    // MARK: The keyboard

    /// Presses and releases a key, such as "k" or "Enter".
    func press(_ key: String) throws {
        let event: JSONValue = ["key": key, "windowsVirtualKeyCode": Self.keyCodes[key]]
        try send("Input.dispatchKeyEvent", event + ["type": "keyDown", "text": Self.character(of: key)])
        try send("Input.dispatchKeyEvent", event + ["type": "keyUp"])
    }

    /// The character that a key types, if it types one.
    private static func character(of key: String) -> String? {
        if key == "Enter" { return "\r" }
        return key.count == 1 ? key : nil
    }

    /// Types into whatever has the focus.
    func type(_ text: String) throws { try send("Input.insertText", ["text": text]) }

    // MARK: Fields

    /// Types over what the field with a name holds, and leaves the focus in it.
    func fill(_ fieldName: String, with text: String) throws {
        try wait(
            until: """
                ((field) => {
                  field.focus();
                  field.select();
                  return document.activeElement === field;
                })(document.getElementsByName(\(fieldName.json.serialized))[0])
                """)
        try type(text)
    }

    /// Sets a control that takes no typed text, such as a menu or a date, which a CSS selector finds.
    func set(_ selector: String, to value: String) throws {
        try wait(
            until: """
                ((control) => {
                  control.value = \(value.json.serialized);
                  control.dispatchEvent(new Event("input", { bubbles: true }));
                  control.dispatchEvent(new Event("change", { bubbles: true }));
                  return true;
                })(document.querySelector(\(selector.json.serialized)))
                """)
    }

    /// Gives files to a file picker, as if they had been chosen in its dialog.
    ///
    /// - Parameter selector: Finds the picker. By default it is the page's first.
    func chooseFiles(atPaths paths: [String], in selector: String = "[type=file]") throws {
        let findPicker = "document.querySelector(\(selector.json.serialized))"
        try wait(until: "\(findPicker) !== null")
        let picker = try send("Runtime.evaluate", ["expression": findPicker])
        try send("DOM.setFileInputFiles", ["files": paths, "objectId": picker["result"]?["objectId"]])
    }
}
