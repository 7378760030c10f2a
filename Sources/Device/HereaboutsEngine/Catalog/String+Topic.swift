import HereaboutsText

extension String {
    /// This name of a category or a publisher, in the form in which such names are compared: trimmed, and in lower
    /// case.
    ///
    /// The phone and the server both use it, so that muting "Crime" also mutes "crime " wherever the choice is made.
    package var topic: String { trimmed.lowercased() }
}
