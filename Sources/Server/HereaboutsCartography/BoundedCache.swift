/// Keeps the values that were used lately, up to a total cost.
///
/// It has two generations. When the newer has half the allowed cost, the older is dropped and the newer takes its place.
/// A value that is used again is copied to the newer.
package struct BoundedCache<Key: Hashable, Value> {
    private let largestCost: Int
    private let cost: @Sendable (Value) -> Int
    private var newer: [Key: Value] = [:]
    private var older: [Key: Value] = [:]
    private var costOfNewer = 0

    package init(largestCost: Int, cost: @escaping @Sendable (Value) -> Int) {
        self.largestCost = largestCost
        self.cost = cost
    }

    package mutating func value(for key: Key) -> Value? {
        if let value = newer[key] { return value }
        guard let value = older[key] else { return nil }
        insert(value, for: key)
        return value
    }

    /// A value that would overfill a generation by itself is not kept.
    package mutating func insert(_ value: Value, for key: Key) {
        let addedCost = cost(value)
        let largestGenerationCost = largestCost / 2
        guard addedCost <= largestGenerationCost else { return }
        if costOfNewer + addedCost > largestGenerationCost {
            older = newer
            newer = [:]
            costOfNewer = 0
        }
        newer[key] = value
        costOfNewer += addedCost
    }
}
