/// A priority queue that hands out the value with the least key first. ``SpatialIndex`` keys its searches by distance.
///
/// It is a binary heap in an array: the children of the element at `i` are at `2i + 1` and `2i + 2`, and no child has a
/// smaller key than its parent.
struct MinHeap<Value> {
    struct Element {
        let key: Double
        let value: Value
    }

    private var elements: [Element] = []

    mutating func insert(_ value: Value, key: Double) {
        elements.append(Element(key: key, value: value))
        siftUp(from: elements.count - 1)
    }

    /// Removes and returns the element with the least key, or nil if the heap is empty.
    mutating func popMin() -> Element? {
        guard !elements.isEmpty else { return nil }

        elements.swapAt(0, elements.count - 1)
        let least = elements.removeLast()
        siftDown(from: 0)
        return least
    }

    /// Moves an element towards the root until its parent's key is no greater.
    private mutating func siftUp(from start: Int) {
        var child = start
        while child > 0 {
            let parent = (child - 1) / 2
            guard elements[child].key < elements[parent].key else { return }
            elements.swapAt(child, parent)
            child = parent
        }
    }

    /// Moves an element towards the leaves until neither child has a smaller key.
    private mutating func siftDown(from start: Int) {
        var parent = start
        while let child = smallerChild(of: parent), elements[child].key < elements[parent].key {
            elements.swapAt(parent, child)
            parent = child
        }
    }

    private func smallerChild(of parent: Int) -> Int? {
        let left = 2 * parent + 1
        let right = left + 1
        guard left < elements.count else { return nil }
        guard right < elements.count else { return left }
        return elements[right].key < elements[left].key ? right : left
    }
}
