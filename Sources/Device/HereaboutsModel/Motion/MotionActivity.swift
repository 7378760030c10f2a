import Foundation

/// What someone is doing, as Core Motion puts it. It holds until the next.
public struct MotionActivity: Hashable, Sendable, Codable {
    /// Flags overlap: a car at a red light is automotive and stationary. No flag at all means "moving, but no call
    /// made", while `unknown` means "no estimate".
    public struct Flags: OptionSet, Hashable, Sendable {
        /// The bits.
        public let rawValue: UInt8

        /// Creates flags from their bits.
        public init(rawValue: UInt8) { self.rawValue = rawValue }

        /// The device is not moving.
        public static let stationary = Flags(rawValue: 1)
        /// On someone who is walking.
        public static let walking = Flags(rawValue: 2)
        /// On someone who is running.
        public static let running = Flags(rawValue: 4)
        /// On someone who is cycling.
        public static let cycling = Flags(rawValue: 8)
        /// In a car, bus or train.
        public static let automotive = Flags(rawValue: 16)
        /// There is too little data to say.
        public static let unknown = Flags(rawValue: 32)
    }

    /// How sure the estimate is.
    public enum Confidence: String, Sendable, Codable, CaseIterable {
        /// It may well be wrong.
        case low
        /// It is probably right.
        case medium
        /// It is very probably right.
        case high
    }

    /// When it began.
    public var start: Date
    /// What it is.
    public var flags: Flags
    /// How sure that is.
    public var confidence: Confidence

    /// Creates an activity.
    public init(start: Date, flags: Flags, confidence: Confidence = .high) {
        (self.start, self.flags, self.confidence) = (start, flags, confidence)
    }

    /// One word for it: `automotive`, `cycling`, `running`, `walking`, `stationary` or `unknown`, the first that holds, or else `moving`.
    public var name: String {
        ([.automotive, .cycling, .running, .walking, .stationary, .unknown] as [Flags]).first(where: flags.contains)?
            .names[0] ?? "moving"
    }
}

extension MotionActivity.Flags: Codable {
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

    /// Reads a list of names.
    public init(from decoder: any Decoder) throws {
        let container = try decoder.singleValueContainer()
        guard let flags = Self(names: try container.decode([String].self)) else {
            throw DecodingError.dataCorruptedError(
                in: container, debugDescription: "the flags are \(Self.allNames.joined(separator: ", "))")
        }
        self = flags
    }

    /// Writes a list of names.
    public func encode(to encoder: any Encoder) throws {
        try names.encode(to: encoder)
    }
}
