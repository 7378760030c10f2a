extension MotionActivity {
    /// The kinds of movement that Core Motion reports.
    ///
    /// Several flags can be set at once: a car at a red light is automotive and stationary. No flag at all means that
    /// the device is moving in a way that was not recognised, whereas ``unknown`` means that there is no estimate.
    public struct Flags: OptionSet, Hashable, Sendable {
        /// The device is not moving.
        public static let stationary = Flags(rawValue: 1 << 0)
        /// The device is on someone who is walking.
        public static let walking = Flags(rawValue: 1 << 1)
        /// The device is on someone who is running.
        public static let running = Flags(rawValue: 1 << 2)
        /// The device is on someone who is cycling.
        public static let cycling = Flags(rawValue: 1 << 3)
        /// The device is in a car, bus or train.
        public static let automotive = Flags(rawValue: 1 << 4)
        /// There is too little data to say.
        public static let unknown = Flags(rawValue: 1 << 5)

        /// The flags as bits.
        public let rawValue: UInt8

        /// Creates flags from their bits.
        public init(rawValue: UInt8) {
            self.rawValue = rawValue
        }
    }
}

// MARK: - Names

extension MotionActivity.Flags {
    /// The name of each flag in files and in JSON. The order matters: the name at index `n` is that of the flag whose
    /// raw value is `1 << n`.
    package static let allNames = ["stationary", "walking", "running", "cycling", "automotive", "unknown"]

    /// Creates flags from their names. Returns nil if any name is not in ``allNames``.
    package init?(names: some Sequence<String>) {
        self = []
        for name in names {
            guard let bit = Self.allNames.firstIndex(of: name) else { return nil }
            insert(Self(rawValue: 1 << bit))
        }
    }

    /// The names of the flags that are set.
    package var names: [String] {
        let setBits = Self.allNames.indices.filter { bit in contains(Self(rawValue: 1 << bit)) }
        return setBits.map { Self.allNames[$0] }
    }
}

extension MotionActivity.Flags: Codable {
    /// Decodes a list of names, such as `["stationary", "automotive"]`.
    public init(from decoder: any Decoder) throws {
        let container = try decoder.singleValueContainer()
        let names = try container.decode([String].self)
        guard let flags = Self(names: names) else {
            let knownNames = Self.allNames.joined(separator: ", ")
            throw DecodingError.dataCorruptedError(in: container, debugDescription: "the flags are \(knownNames)")
        }
        self = flags
    }

    /// Encodes the flags as a list of names.
    public func encode(to encoder: any Encoder) throws {
        try names.encode(to: encoder)
    }
}
