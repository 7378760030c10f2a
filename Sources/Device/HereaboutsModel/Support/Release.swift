/// This release of Hereabouts.
package enum Release {
    /// The version number, as `hereabouts --version` prints it.
    package static let version = "0.2.0"
}
