--- What Neovim gets beyond standard LSP. These modules are private: see `:help kustomize-ls`.
local commands = require('kustomize_ls.commands')
local inputs = require('kustomize_ls.inputs')
local preview = require('kustomize_ls.preview')

local M = {}

function M.attach(client, bufnr)
  client.handlers['kustomize-ls/previewChanged'] = function(_, params)
    preview.reload(params.uri)
  end
  client.handlers['kustomize-ls/workspaceChanged'] = function(_, params)
    inputs.update(client, params.inputFiles)
  end
  commands.handle_lenses(client)
  if not preview.is_preview(bufnr) then
    commands.create(client, bufnr)
  end
end

return M
