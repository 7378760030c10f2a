import HereaboutsStories

/// Whoever a request is from: a program with an API key, or a person with a session. It knows what they may do.
///
/// What they may do is given by their *scope*: read, draft, publish or admin, each including those before it. A key has
/// a scope of its own, and a person has that of their role.
package enum Caller {
    case program(APIKey)
    case person(Session)

    /// The name under which the server's history of changes lists the caller's edits.
    package var name: String {
        switch self {
        case .program(let key): "the key \(key.name)"
        case .person(let session): session.account.name
        }
    }

    /// Nil for a program.
    package var session: Session? {
        guard case .person(let session) = self else { return nil }
        return session
    }

    /// Nil for a program.
    package var account: Account? { session?.account }

    /// The id of the caller's account if it is a retailer's. A retailer only posts deals and has no scope. Nil for the
    /// publisher's own staff and programs.
    package var retailerID: String? { account?.role == .retailer ? account?.id : nil }

    /// Throws unless the caller has a scope, or one that includes it.
    package func require(_ needed: APIKey.Scope) throws(AccountError) {
        if has(needed) { return }
        let isProgram = account == nil
        throw isProgram ? .keyLacksScope(needed) : .roleLacksScope(needed)
    }

    /// Whether the caller may edit or delete a story. Without the scope `publish`, a key may change only drafts, and a
    /// person only drafts of their own. This does not check that the caller has the scope `draft`.
    package func mayChange(_ story: StoryRecord) -> Bool {
        if has(.publish) { return true }
        guard story.status == .draft else { return false }
        guard let account else { return true }
        // A story's owner is the id of the account that made it.
        return account.id == story.origin.ownerAccountID
    }

    /// Throws unless the caller may edit or delete a story.
    package func requireRight(toChange story: StoryRecord) throws(AccountError) {
        // A caller who may not change the story lacks the scope `publish`, so this throws the error that says so.
        if !mayChange(story) { try require(.publish) }
    }

    /// Throws if the status is any but draft and the caller lacks the scope `publish`. Nil means that the status is
    /// left alone, and never throws.
    package func requireRight(toSet status: StoryRecord.Status?) throws(AccountError) {
        if let status, status != .draft { try require(.publish) }
    }

    /// Whether the caller has a scope, or one that includes it.
    package func has(_ needed: APIKey.Scope) -> Bool {
        switch self {
        case .program(let key):
            return key.scope >= needed
        case .person(let session):
            guard let scope = session.account.role.scope else { return false }
            return scope >= needed
        }
    }
}
