<?xml version="1.0" encoding="UTF-8"?>
<component type="desktop-application">
  <id>org.ocellus.Ocellus</id>
  <name>Ocellus</name>
  <summary>Analyse images, videos and stacks on the GPU</summary>
  <metadata_license>MIT</metadata_license>
  <project_license>MIT</project_license>
  <description>
    <p>
      Ocellus filters images, videos and stacks on any GPU with an OpenCL driver, or on the CPU, and finds circles,
      lines and objects in them. The result follows each slider as it is dragged.
    </p>
    <ul>
      <li>Size and track droplets in real units, and export tables and a report</li>
      <li>Filter a stack into a volume, and look through it</li>
      <li>Write, check and compare your own OpenCL kernels</li>
      <li>Run the same pipeline in batches, on one machine or on Slurm</li>
    </ul>
  </description>
  <launchable type="desktop-id">ocellus.desktop</launchable>
  <provides>
    <binary>ocellus</binary>
    <binary>ocellus-cli</binary>
    <mediatype>application/x-ocellus-workspace</mediatype>
  </provides>
  <content_rating type="oars-1.1"/>
</component>
