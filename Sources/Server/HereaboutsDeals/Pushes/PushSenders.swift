import HereaboutsPush

/// Which of Apple's two push services a device token belongs to. Builds from Xcode use the sandbox.
package enum PushEnvironment: CaseIterable, Sendable {
    case production, sandbox
}

/// The server's connections to the two environments of APNs (Apple's push service). Each is nil if the operator has
/// given no key for it.
package struct PushSenders: Sendable {
    package var production: (any PushSender)?
    package var sandbox: (any PushSender)?

    package init(production: (any PushSender)? = nil, sandbox: (any PushSender)? = nil) {
        self.production = production
        self.sandbox = sandbox
    }

    package var isEmpty: Bool { production == nil && sandbox == nil }

    subscript(environment: PushEnvironment) -> (any PushSender)? { environment == .sandbox ? sandbox : production }
}
