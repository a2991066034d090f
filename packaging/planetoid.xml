<?xml version="1.0" encoding="UTF-8"?>
<mime-info xmlns="http://www.freedesktop.org/standards/shared-mime-info">
  <mime-type type="application/x-planetoid">
    <comment>Planetoid project</comment>
    <sub-class-of type="application/zip"/>
    <icon name="planetoid"/>
    <glob pattern="*.planetoid"/>
  </mime-type>
</mime-info>
