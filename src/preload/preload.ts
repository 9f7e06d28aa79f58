import { contextBridge, ipcRenderer, webUtils } from 'electron';
import type { Host } from '../workbench/host-api';

const host: Host = {
  call: (method, params, job) => ipcRenderer.invoke('call', job, method, params),
  cancel: (job) => void ipcRenderer.invoke('cancel', job),
  onProgress: (listener) => void ipcRenderer.on('progress', (_, job, share) => listener(job, share)),
  onChange: (listener) => void ipcRenderer.on('change', (_, topics) => listener(topics)),
  onCommand: (listener) => void ipcRenderer.on('command', (_, command) => listener(command)),
  pickFiles: (kind) => ipcRenderer.invoke('pickFiles', kind),
  openDropped: (file, job) => ipcRenderer.invoke('openDropped', job, webUtils.getPathForFile(file)),
  takeOpened: (job) => ipcRenderer.invoke('takeOpened', job),
  saveScenario: (file) => ipcRenderer.invoke('saveScenario', file),
  exportFile: (request, fileName, job) => ipcRenderer.invoke('exportFile', job, request, fileName),
  backUp: (job) => ipcRenderer.invoke('backUp', job),
};

contextBridge.exposeInMainWorld('rackbench', host);
