import Foundation
import HereaboutsImport
import Testing

/// Times in imported files.
@Suite struct ImportedTimeTests {
    @Test(arguments: [
        ("2027-03-14 02:30", "America/New_York", "2027-03-14T07:30:00Z"),
        ("2027-11-07 01:30", "America/New_York", "2027-11-07T05:30:00Z"),
        ("2027-09-05", "America/Santiago", "2027-09-05T04:00:00Z"),
        ("2027-03-28 02:30", "Europe/Berlin", "2027-03-28T01:30:00Z"),
    ])
    func aStartOnADayWhenTheClocksChangeIsNeverEarly(start: String, zone: String, instant: String) throws {
        let reading = try Reading("lat,lon,start,time_zone\n39.95,-75.16,\(start),\(zone)")

        #expect(reading.stories.first?.schedule.start == Date(instant))
    }

    @Test(arguments: [("EST", "2024-07-01T17:00:00Z"), ("PDT", "2024-07-01T19:00:00Z"), ("UT", "2024-07-01T12:00:00Z")])
    func aFeedsZoneNameIsAFixedOffsetEvenInSummer(zoneName: String, instant: String) throws {
        let item = "<item><guid>a</guid><pubDate>Mon, 01 Jul 2024 12:00:00 \(zoneName)</pubDate></item>"

        #expect(try Reading(Sample.feed(item)).stories.map(\.published) == [Date(instant)])
    }
}
