import HereaboutsModel

// An import makes up the ids that a file does not give. These properties tell what kind of id it made. They
// test only an id's form, so they are also true of an id of that form that a file gives.
extension String {
    /// What every id that was derived from a row's contents starts with.
    static let derivedIDPrefix = "p-"

    /// Whether the row had no id, so that this one was made from its title, position or address. Such an id changes
    /// when the row is corrected.
    var isDerivedID: Bool { hasPrefix(Self.derivedIDPrefix) }

    /// Whether this is the id of a second or later point of one row, such as "pier#2". An import's counts of rows
    /// leave such points out, so that each row is counted once.
    var isIDOfExtraPoint: Bool { contains("#") }
}

extension Place {
    var hasDerivedID: Bool { id.isDerivedID }
}
