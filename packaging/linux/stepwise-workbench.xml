<?xml version="1.0" encoding="UTF-8"?>
<mime-info xmlns="http://www.freedesktop.org/standards/shared-mime-info">
  <mime-type type="application/x-stepwise-workbench">
    <comment>Stepwise Workbench workspace</comment>
    <icon name="stepwise-workbench"/>
    <sub-class-of type="application/zip"/>
    <glob pattern="*.workbench"/>
  </mime-type>
</mime-info>
