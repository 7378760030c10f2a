/// A binary min-heap.
struct Heap<Value> {
    private var slots: [(key: Double, value: Value)] = []

    mutating func insert(_ value: Value, key: Double) {
        var child = slots.count
        slots.append((key, value))
        while child > 0, key < slots[(child - 1) / 2].key {
            slots.swapAt(child, (child - 1) / 2)
            child = (child - 1) / 2
        }
    }

    mutating func popLeast() -> (key: Double, value: Value)? {
        guard !slots.isEmpty else { return nil }
        slots.swapAt(0, slots.count - 1)
        let least = slots.removeLast()
        var parent = 0
        while 2 * parent + 1 < slots.count {
            var child = 2 * parent + 1
            if child + 1 < slots.count, slots[child + 1].key < slots[child].key { child += 1 }
            guard slots[child].key < slots[parent].key else { break }
            slots.swapAt(parent, child)
            parent = child
        }
        return least
    }
}
