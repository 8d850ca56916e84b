; The installer. It writes only to the user's own folders and registry, so it needs no administrator.
; makensis is given FOLDER, which holds the files, and VERSION.

Target amd64-unicode
RequestExecutionLevel user
ManifestDPIAware true
ManifestSupportedOS Win10
SetCompressor /SOLID lzma

Name Ocellus
OutFile "ocellus-${VERSION}-setup.exe"
BrandingText "Ocellus ${VERSION}"

!define UNINSTALL_KEY Software\Microsoft\Windows\CurrentVersion\Uninstall\Ocellus
!define WORKSPACE_TYPE Ocellus.Workspace
InstallDir "$LOCALAPPDATA\Programs\Ocellus"
InstallDirRegKey HKCU ${UNINSTALL_KEY} InstallLocation

!include FileFunc.nsh
!include LogicLib.nsh
!include MUI2.nsh

!define MUI_ICON resources/ocellus.ico
!define MUI_UNICON resources/ocellus.ico
!define MUI_FINISHPAGE_RUN "$INSTDIR\ocellus.exe"
!insertmacro MUI_PAGE_LICENSE "${FOLDER}/LICENSE.txt"
!insertmacro MUI_PAGE_DIRECTORY
!insertmacro MUI_PAGE_INSTFILES
!insertmacro MUI_PAGE_FINISH
!insertmacro MUI_UNPAGE_CONFIRM
!insertmacro MUI_UNPAGE_INSTFILES
!insertmacro MUI_LANGUAGE English

; A running program cannot be opened for writing. Removing the files around it could cost its unsaved work.
!macro REQUIRE_CLOSED program
    ${DoWhile} ${FileExists} "$INSTDIR\${program}"
        ClearErrors
        FileOpen $0 "$INSTDIR\${program}" a
        ${IfNot} ${Errors}
            FileClose $0
            ${Break}
        ${EndIf}
        MessageBox MB_RETRYCANCEL|MB_ICONEXCLAMATION "Close Ocellus first." /SD IDCANCEL IDRETRY +2
        Abort
    ${Loop}
!macroend

Function .onInit
    ReadRegStr $0 HKLM "Software\Microsoft\Windows NT\CurrentVersion" CurrentBuildNumber
    ${If} $0 < 18362
        MessageBox MB_ICONSTOP "Ocellus needs Windows 10 version 1903 or later." /SD IDOK
        Abort
    ${EndIf}
FunctionEnd

Section
    !insertmacro REQUIRE_CLOSED ocellus.exe
    !insertmacro REQUIRE_CLOSED ocellus-cli.exe
    ; An earlier version may have files that this one lacks.
    ReadRegStr $0 HKCU ${UNINSTALL_KEY} InstallLocation
    ${If} $0 == $INSTDIR
        ExecWait '"$INSTDIR\uninstall.exe" /S _?=$INSTDIR'
    ${EndIf}

    SetOutPath $INSTDIR
    File /r "${FOLDER}/*"
    WriteUninstaller "$INSTDIR\uninstall.exe"

    SetOutPath $DOCUMENTS ; The shortcut's working folder
    CreateShortcut "$SMPROGRAMS\Ocellus.lnk" "$INSTDIR\ocellus.exe"

    WriteRegStr HKCU Software\Classes\.ocellus "" ${WORKSPACE_TYPE}
    WriteRegStr HKCU Software\Classes\${WORKSPACE_TYPE} "" "Ocellus workspace"
    WriteRegStr HKCU Software\Classes\${WORKSPACE_TYPE}\DefaultIcon "" "$INSTDIR\ocellus.exe,0"
    WriteRegStr HKCU Software\Classes\${WORKSPACE_TYPE}\shell\open\command "" '"$INSTDIR\ocellus.exe" "%1"'
    ${RefreshShellIcons}

    WriteRegStr HKCU ${UNINSTALL_KEY} DisplayName Ocellus
    WriteRegStr HKCU ${UNINSTALL_KEY} DisplayVersion ${VERSION}
    WriteRegStr HKCU ${UNINSTALL_KEY} DisplayIcon "$INSTDIR\ocellus.exe"
    WriteRegStr HKCU ${UNINSTALL_KEY} InstallLocation $INSTDIR
    WriteRegStr HKCU ${UNINSTALL_KEY} UninstallString '"$INSTDIR\uninstall.exe"'
    WriteRegStr HKCU ${UNINSTALL_KEY} QuietUninstallString '"$INSTDIR\uninstall.exe" /S'
    WriteRegDWORD HKCU ${UNINSTALL_KEY} NoModify 1
    WriteRegDWORD HKCU ${UNINSTALL_KEY} NoRepair 1
SectionEnd

; Preferences, recovered work and pasted images are the user's, and stay.
Section Uninstall
    !insertmacro REQUIRE_CLOSED ocellus.exe
    !insertmacro REQUIRE_CLOSED ocellus-cli.exe
    !include removals.nsh
    Delete "$INSTDIR\uninstall.exe"
    RMDir $INSTDIR
    Delete "$SMPROGRAMS\Ocellus.lnk"

    ReadRegStr $0 HKCU Software\Classes\.ocellus ""
    ${If} $0 == ${WORKSPACE_TYPE}
        DeleteRegKey HKCU Software\Classes\.ocellus
    ${EndIf}
    DeleteRegKey HKCU Software\Classes\${WORKSPACE_TYPE}
    DeleteRegKey HKCU ${UNINSTALL_KEY}
    ${RefreshShellIcons}
SectionEnd
