@_exported import HereaboutsGeo
@_exported import HereaboutsModel
