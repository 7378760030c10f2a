/// Who is behind a write. It decides how much of the write ``StoryGate`` takes on trust.
package enum Writer: Sendable {
    /// Someone who is editing this one story, in the editor or through the API. If they turn it to published, that is
    /// their decision.
    case person
    /// Someone who has chosen to publish this one story as it now is, although it may be published already.
    case personPublishing
    /// An editor who is acting on many stories at once, and has not read each.
    case bulkEdit
    /// An import, a followed site, the geocoder, or the consequence of some other change.
    case automatic
    /// An undo or a restore, which puts back an earlier version.
    case rollback
}
