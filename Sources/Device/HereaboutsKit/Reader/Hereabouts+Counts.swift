import Foundation
import HereaboutsModel
import HereaboutsText
import HereaboutsWire

extension Hereabouts {
    private var countsURL: URL? {
        configuration.reportsCounts ? configuration.places.server?.appendingPathComponent("v1/counts") : nil
    }

    func count(_ story: Story, shown: Int = 0, opened: Int = 0) {
        guard countsURL != nil else { return }
        if story.isDeal, shown + opened > 0 { tally(story.id, shown > 0 ? "shown" : "opened") }
        let day = WallClock(platform.clock.now, in: platform.clock.timeZone).dayName
        notebook.edit { notebook in
            let position = notebook.counts.firstIndex { $0.story == story.id && $0.day == day } ?? notebook.counts.count
            if position == notebook.counts.count { notebook.counts.append(Count(story: story.id, day: day)) }
            notebook.counts[position].shown = max(notebook.counts[position].shown + shown, 0)
            notebook.counts[position].opened += opened
            notebook.counts = notebook.counts.suffix(1000)
        }
    }

    /// Sends the days that are over. It goes along with a round of downloads, so it wakes no radio, and its time says
    /// nothing of any alert's. Counts leave the notebook first, so that a kill cannot double them.
    func reportCounts() {
        guard let url = countsURL else { return }
        let (now, zone) = (platform.clock.now, platform.clock.timeZone)
        let (today, oldest) = (
            WallClock(now, in: zone).dayName, WallClock(now - Double(Count.maxAgeDays - 1) * 86_400, in: zone).dayName
        )
        let due = Array(
            notebook.contents.counts.filter { oldest <= $0.day && $0.day < today }.prefix(Count.maxPerReport))
        notebook.edit { $0.counts.removeAll { $0.day < oldest || due.contains($0) } }
        guard !due.isEmpty else { return }
        // In the order that they were told, they would give the route.
        let report: JSONValue = ["counts": due.sorted { ($0.day, $0.story) < ($1.day, $1.story) }]
        send(report, to: url) { $0.notebook.edit { $0.counts = due + $0.counts } }
    }

    /// - Parameter keep: Puts back what was in the report, if trying again might help.
    func send(_ report: JSONValue, to url: URL, else keep: @escaping (Hereabouts) -> Void) {
        platform.network.get(Download(url: url, body: Data(report.bytes))) { [weak self] reply in
            if let self, isStarted, reply.map({ $0.status == 429 || $0.status >= 500 }) ?? true { keep(self) }
        }
    }
}
