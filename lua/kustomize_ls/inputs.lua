--- Attaches the server to the files that kustomizations read but that are not YAML, such as `.env`.
local M = {}

--- For each client's id, the set of those files' paths.
local paths = {}

local function attach(bufnr)
  if not vim.api.nvim_buf_is_loaded(bufnr) then
    return
  end
  local path = vim.fs.normalize(vim.api.nvim_buf_get_name(bufnr))
  for id, inputs in pairs(paths) do
    local client = vim.lsp.get_client_by_id(id)
    if inputs[path] and client and not client:is_stopped() then
      vim.lsp.buf_attach_client(bufnr, id)
    end
  end
end

function M.update(client, uris)
  paths[client.id] = {}
  for _, uri in ipairs(uris) do
    paths[client.id][vim.fs.normalize(vim.uri_to_fname(uri))] = true
  end
  vim.iter(vim.api.nvim_list_bufs()):each(attach)
end

vim.api.nvim_create_autocmd({ 'BufReadPost', 'BufNewFile', 'FileType' }, {
  group = vim.api.nvim_create_augroup('kustomize_ls.inputs', {}),
  callback = function(event)
    -- Later, because on FileType Neovim detaches the clients that are not meant for that type.
    vim.schedule(function()
      attach(event.buf)
    end)
  end,
})

return M
