import { contextBridge, ipcRenderer, webUtils } from 'electron';
import type { Host } from '../workbench/host-api';

const host: Host = {
  call: (method, params) => ipcRenderer.invoke('call', method, params),
  onChange: (listener) => void ipcRenderer.on('change', (_, topics) => listener(topics)),
  onCommand: (listener) => void ipcRenderer.on('command', (_, command) => listener(command)),
  pickFiles: (kind) => ipcRenderer.invoke('pickFiles', kind),
  openDropped: (file) => ipcRenderer.invoke('openDropped', webUtils.getPathForFile(file)),
  takeOpened: () => ipcRenderer.invoke('takeOpened'),
  saveScenario: (file) => ipcRenderer.invoke('saveScenario', file),
  exportFile: (request, fileName) => ipcRenderer.invoke('exportFile', request, fileName),
};

contextBridge.exposeInMainWorld('rackbench', host);
