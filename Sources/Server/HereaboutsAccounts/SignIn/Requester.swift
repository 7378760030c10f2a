/// Where a request came from, as far as a rate limit needs to know.
package struct Requester {
    /// The value under which one client's requests are counted together, such as its network address.
    package let key: String
    /// False if the address may be a proxy's, and so stand for many people. Limits are then more lenient, so that one
    /// person does not shut out the rest.
    package let isDistinct: Bool

    package init(key: String, isDistinct: Bool) {
        self.key = key
        self.isDistinct = isDistinct
    }
}
