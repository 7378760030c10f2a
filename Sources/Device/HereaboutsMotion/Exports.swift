@_exported import HereaboutsGeo
@_exported import HereaboutsModel
@_exported import HereaboutsStorage
