// This module's API uses types such as `Coordinate`, so an app that imports it gets those modules too.
@_exported import HereaboutsGeo
@_exported import HereaboutsModel
