<?xml version="1.0" encoding="UTF-8"?>
<mime-info xmlns="http://www.freedesktop.org/standards/shared-mime-info">
  <mime-type type="application/x-ocellus-workspace">
    <comment>Ocellus workspace</comment>
    <sub-class-of type="application/json"/>
    <icon name="ocellus"/>
    <glob pattern="*.ocellus"/>
  </mime-type>
</mime-info>
