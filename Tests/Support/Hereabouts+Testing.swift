import HereaboutsKit

extension Hereabouts {
    /// The codes of the problems that `checkStatus()` lists, in its order.
    func problemCodes() async -> [String] {
        await checkStatus().map(\.code)
    }

    /// The first value of the `diagnostics` stream, which is the state at this moment.
    func currentDiagnostics() async -> Diagnostics? {
        var iterator = diagnostics.makeAsyncIterator()
        return await iterator.next()
    }
}
