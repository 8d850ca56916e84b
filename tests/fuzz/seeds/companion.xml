<OME UUID="urn:a"><Image><Pixels DimensionOrder="XYZCT" SizeC="2" SizeZ="2" SizeT="1" PhysicalSizeX="0.5"><Channel Name="a"/>
<TiffData IFD="0" PlaneCount="2"><UUID FileName="a.tif">urn:a</UUID></TiffData>
<TiffData FirstC="1" FirstZ="0" FirstT="0"><UUID FileName="b.tif">urn:b</UUID></TiffData>
</Pixels></Image></OME>
