/// Where a request came from, as far as a rate limit needs to know.
package struct Requester {
    /// What is the same for all of one client's requests, such as its address.
    package let key: String
    /// False if the address may be a proxy's, and so stand for many people.
    package let isDistinct: Bool

    package init(key: String, isDistinct: Bool) {
        self.key = key
        self.isDistinct = isDistinct
    }
}
