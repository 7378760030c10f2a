import Foundation

/// One of Core Motion's readings, kept raw. It holds until the next.
package struct Activity: Hashable, Sendable, Codable {
    /// Flags overlap: a car at a red light is automotive and stationary. No flag at all means "moving, but no call
    /// made", while `unknown` means "no estimate".
    package struct Flags: OptionSet, Hashable, Sendable {
        package let rawValue: UInt8

        package init(rawValue: UInt8) { self.rawValue = rawValue }

        package static let stationary = Flags(rawValue: 1)
        package static let walking = Flags(rawValue: 2)
        package static let running = Flags(rawValue: 4)
        package static let cycling = Flags(rawValue: 8)
        package static let automotive = Flags(rawValue: 16)
        package static let unknown = Flags(rawValue: 32)
    }

    package enum Confidence: String, Sendable, Codable, CaseIterable {
        case low, medium, high
    }

    package var start: Date
    package var flags: Flags
    package var confidence: Confidence

    package init(start: Date, flags: Flags, confidence: Confidence = .high) {
        (self.start, self.flags, self.confidence) = (start, flags, confidence)
    }
}

extension Activity.Flags: Codable {
    /// In the order of their bits.
    package static let allNames = ["stationary", "walking", "running", "cycling", "automotive", "unknown"]

    package init?(names: some Sequence<String>) {
        self = []
        for name in names {
            guard let bit = Self.allNames.firstIndex(of: name) else { return nil }
            insert(Self(rawValue: 1 << bit))
        }
    }

    package var names: [String] {
        Self.allNames.enumerated().filter { rawValue & (1 << $0.offset) != 0 }.map(\.element)
    }

    package init(from decoder: any Decoder) throws {
        let container = try decoder.singleValueContainer()
        guard let flags = Self(names: try container.decode([String].self)) else {
            throw DecodingError.dataCorruptedError(
                in: container, debugDescription: "the flags are \(Self.allNames.joined(separator: ", "))")
        }
        self = flags
    }

    package func encode(to encoder: any Encoder) throws {
        try names.encode(to: encoder)
    }
}
