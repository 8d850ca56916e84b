<?xml version="1.0"?>
<OME UUID="u"><Image><Pixels DimensionOrder="XYCZT" SizeC="2" SizeZ="3" SizeT="4" PhysicalSizeX="0.2" PhysicalSizeY="200"
 PhysicalSizeYUnit="nm" PhysicalSizeZ="1"><Channel SamplesPerPixel="1"/>
<TiffData IFD="0" FirstC="0" FirstZ="0" FirstT="0" PlaneCount="24"><UUID FileName="a.tif">u</UUID></TiffData></Pixels></Image></OME>
