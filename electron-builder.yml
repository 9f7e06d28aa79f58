appId: org.rackbench.Rackbench
icon: resources/icon.png
artifactName: ${name}-${version}-${os}-${arch}.${ext}
publish: null

files:
  - out
  - resources
  - LICENSE
  - '!out/.rackbench-built'
  # SQLite's sources, and its binaries for other machines.
  - '!node_modules/better-sqlite3/{deps,src}'
  - '!node_modules/better-sqlite3/prebuilds/!(${platform}-${arch}.node)'
extraResources:
  - { from: LICENSE, to: LICENSE.txt }
  - { from: out/THIRD-PARTY-LICENSES.txt, to: THIRD-PARTY-LICENSES.txt }
asarUnpack: ['**/*.node', 'resources/fonts']
electronLanguages: en-US
# Every addon comes built for Node-API, which Electron offers too.
npmRebuild: false

electronFuses:
  runAsNode: false
  enableNodeOptionsEnvironmentVariable: false
  enableNodeCliInspectArguments: false
  grantFileProtocolExtraPrivileges: false
  onlyLoadAppFromAsar: true
  enableEmbeddedAsarIntegrityValidation: true
  # The app has no cookies, and encrypting them would ask the user for the keychain.
  enableCookieEncryption: false
  # Setting fuses breaks the signature, without which Apple silicon runs nothing.
  resetAdHocDarwinSignature: true

fileAssociations:
  - ext: rackbench
    name: Rackbench workspace
    description: Rackbench workspace
    mimeType: application/x-rackbench-workspace
  - ext: rackbundle
    name: Rackbench bundle
    description: Rackbench bundle of results
    mimeType: application/x-rackbench-bundle

linux:
  target: [AppImage, deb]
  # `rackbench` is the command line, which may be installed beside the app.
  executableName: rackbench-desktop
  syncDesktopName: true
  category: Science
  synopsis: Workbench for load-balancing experiments
  maintainer: The Rackbench authors
deb:
  # One path, where the default is a list of URLs.
  executableArgs: ['%f']
toolsets:
  # The default needs libfuse2, and always turns Chromium's sandbox off.
  appimage: 1.0.3

mac:
  target: dmg
  category: public.app-category.developer-tools

win:
  target: nsis
nsis:
  oneClick: false
  # File associations need it.
  perMachine: true
  allowToChangeInstallationDirectory: true
